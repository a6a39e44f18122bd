package dev.penstock.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.penstock.node.Json;
import dev.penstock.node.Terminal;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;

/** Prints items as JSON lines or as a table, holding only a bounded number of rows. */
final class ListPrinter implements Consumer<JsonNode> {
  private static final int ROWS_PER_HEADER = 500;
  private static final int WIDEST_CELL = 120;

  private final CommandSpec command;
  private final boolean json;
  private final List<String> header;
  private final Function<JsonNode, List<String>> cells;
  private final List<List<String>> rows = new ArrayList<>();
  private boolean empty = true;

  ListPrinter(
      CommandSpec command,
      boolean json,
      List<String> header,
      Function<JsonNode, List<String>> cells) {
    this.command = command;
    this.json = json;
    this.header = header;
    this.cells = cells;
  }

  /** Returns the text of some fields of an item; one that is absent is blank. */
  static List<String> fields(JsonNode item, String... names) {
    List<String> texts = new ArrayList<>();
    for (String name : names) {
      JsonNode value = item.path(name);
      texts.add(value.isContainerNode() ? Json.write(value) : value.asText(""));
    }
    return texts;
  }

  @Override
  public void accept(JsonNode item) {
    empty = false;
    if (json) {
      out().println(Terminal.line(Json.write(item)));
      return;
    }
    rows.add(cells.apply(item).stream().map(c -> Ascii.truncate(c, WIDEST_CELL, "...")).toList());
    if (rows.size() == ROWS_PER_HEADER) {
      flush();
    }
  }

  /** Prints what is held back, or tells the user that there was nothing. */
  void finish(String whenEmpty) {
    flush();
    if (empty && !json) {
      command.commandLine().getErr().println(Terminal.line(whenEmpty));
    }
  }

  private void flush() {
    if (!rows.isEmpty()) {
      Terminal.table(out(), header, rows);
      rows.clear();
    }
  }

  private PrintWriter out() {
    return command.commandLine().getOut();
  }
}
