package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.Table;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.tables.LocalTable;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pipe that combines each value with its row in a table. */
public record LookupDefinition<V, K, T>(
    Table<K, T> table,
    Function<? super V, ? extends @Nullable K> key,
    BiFunction<? super V, Optional<T>, ?> combine)
    implements PipeDefinition {
  @Override
  public String kind() {
    return "lookup";
  }

  @Override
  public Pipe create(PipeContext context) {
    LocalTable<K, T> rows = context.set().host().tables().of(table);
    return StatelessDefinition.<V>map(
            (value, info) ->
                combine.apply(value, Optional.<K>ofNullable(key.apply(value)).flatMap(rows::get)))
        .create(context);
  }

  @Override
  public List<Table<?, ?>> tables() {
    return List.of(table);
  }

  @Override
  public boolean takesTombstones() {
    return true;
  }
}
