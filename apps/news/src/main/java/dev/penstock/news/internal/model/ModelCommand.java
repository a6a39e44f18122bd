package dev.penstock.news.internal.model;

import dev.penstock.node.Subcommand;
import picocli.CommandLine.Command;

/** {@code penstock model}. */
@Command(
    name = "model",
    description = "Tries the topic and story models offline, or trains a topic model.",
    subcommands = {ClassifyCommand.class, StoriesCommand.class, TrainCommand.class})
public final class ModelCommand implements Subcommand {}
