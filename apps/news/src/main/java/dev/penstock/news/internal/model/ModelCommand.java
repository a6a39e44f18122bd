package dev.penstock.news.internal.model;

import dev.penstock.node.Subcommand;
import picocli.CommandLine.Command;

/** The {@code penstock model} command, which only groups its subcommands. */
@Command(
    name = "model",
    description = "Tries the topic and story models offline, or trains a topic model.",
    footerHeading = "%nExamples:%n",
    footer = {"  penstock model classify headlines.tsv", "  penstock model train labelled.tsv"},
    subcommands = {ClassifyCommand.class, StoriesCommand.class, TrainCommand.class})
public final class ModelCommand implements Subcommand {}
