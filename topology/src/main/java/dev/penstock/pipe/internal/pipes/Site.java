package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.graph.Stage;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.state.Agenda;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Steps;

/** Where one pipe stands: its stage, its partition and the pipes after it. */
record Site(
    SetContext context, Stage stage, int partition, TaskState state, Steps steps, Outputs next) {

  String name() {
    return stage.name();
  }

  Shelf shelf(String role) {
    return Shelf.of(name(), role);
  }

  Agenda agenda(String role) {
    return new Agenda(shelf(role), state);
  }

  PipeMeters meters() {
    return context.meters().of(name());
  }
}
