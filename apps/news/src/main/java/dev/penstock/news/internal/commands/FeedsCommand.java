package dev.penstock.news.internal.commands;

import dev.penstock.node.Subcommand;
import picocli.CommandLine.Command;

/** The group of commands that manage feeds. */
@Command(
    name = "feeds",
    description = "Manages the feeds of a running node.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      AddCommand.class,
      ListCommand.class,
      EditCommand.class,
      ExistingFeedCommand.Remove.class,
      ExistingFeedCommand.Refresh.class,
      ExistingFeedCommand.Pause.class,
      ExistingFeedCommand.Resume.class,
      ImportCommand.class,
      ExportCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock feeds add https://example.com/feed.xml --topic tech",
      "  penstock feeds import subscriptions.opml --backfill 0",
      "  penstock feeds list --failing",
      "  penstock feeds list --label desk=asia --silent-for 3d --sort lastItem",
      "  penstock feeds edit https://example.com/feed.xml --label desk=asia"
    })
public final class FeedsCommand implements Subcommand {}
