package dev.penstock.relay.internal.command;

import dev.penstock.node.JwtSecretOptions;
import dev.penstock.node.Subcommand;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code penstock token}. */
@Command(
    name = "token",
    description = "Prints a JWT that may use some channels. Needs no running node.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock token --subscribe 'news.*' --jwt-secret \"$SECRET\"",
      "  penstock token --subscribe 'chat.*' --publish chat.lobby --expires 30d"
    })
public final class TokenCommand implements Subcommand, Runnable {
  @Spec private CommandSpec spec;
  @Mixin private JwtSecretOptions secret;

  @Option(
      names = "--subscribe",
      paramLabel = "GLOB",
      split = ",",
      description = "Channels that it may read.")
  private List<String> subscribe = new ArrayList<>();

  @Option(
      names = "--publish",
      paramLabel = "GLOB",
      split = ",",
      description = "Channels that it may publish to.")
  private List<String> publish = new ArrayList<>();

  @Option(
      names = "--expires",
      paramLabel = "TIME",
      defaultValue = "1h",
      description = "How long it lasts. Default: 1h.")
  private Duration lifetime;

  @Override
  public void run() {
    if (subscribe.isEmpty() && publish.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "Say what the token may do, with --subscribe or --publish.");
    }
    if (lifetime.toSeconds() < 1) {
      throw new ParameterException(spec.commandLine(), "--expires is at least 1s.");
    }
    JWTAuthOptions key =
        new JWTAuthOptions()
            .addPubSecKey(new PubSecKeyOptions().setAlgorithm("HS256").setBuffer(secret.secret()));
    Vertx vertx = Vertx.vertx();
    try {
      JsonObject claims =
          new JsonObject()
              .put("subscribe", subscribe.stream().map(String::strip).toList())
              .put("publish", publish.stream().map(String::strip).toList())
              .put("exp", Instant.now().plus(lifetime).getEpochSecond());
      spec.commandLine().getOut().println(JWTAuth.create(vertx, key).generateToken(claims));
    } finally {
      vertx.close().await();
    }
  }
}
