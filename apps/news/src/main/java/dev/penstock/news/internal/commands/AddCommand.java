package dev.penstock.news.internal.commands;

import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "add", description = "Adds feeds, or changes the settings of those already added.")
final class AddCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(arity = "1..*", paramLabel = "URL", description = "A feed, or a site that has one.")
  private List<String> urls;

  @Mixin private SettingOptions settings;

  @Override
  public Integer call() {
    ApiClient client = options.client();
    return new FeedActionRunner(spec, options)
        .forEach(
            urls,
            feed ->
                feed.path("created").asBoolean(true)
                    ? FeedLines.named("Added", feed)
                    : FeedLines.edited("Already had", feed),
            url ->
                client.send(
                    "POST", "/api/feeds", settings.fields().put("url", FeedActionRunner.url(url))));
  }
}
