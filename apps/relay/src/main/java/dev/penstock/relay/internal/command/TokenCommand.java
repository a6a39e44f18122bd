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

/** The command {@code penstock token}, which signs a JWT for a subscriber or a publisher. */
@Command(
    name = "token",
    description = "Prints a JWT that gives access to some channels. It needs no running node.",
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
      description = "The channels that the token may read.")
  private List<String> subscribe = new ArrayList<>();

  @Option(
      names = "--publish",
      paramLabel = "GLOB",
      split = ",",
      description = "The channels that the token may publish to.")
  private List<String> publish = new ArrayList<>();

  @Option(
      names = "--expires",
      paramLabel = "TIME",
      defaultValue = "1h",
      description = "How long the token is valid. Default: 1h.")
  private Duration lifetime;

  @Override
  public void run() {
    if (subscribe.isEmpty() && publish.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "Say what the token may do, with --subscribe or --publish.");
    }
    if (lifetime.toSeconds() < 1) {
      throw new ParameterException(spec.commandLine(), "--expires must be at least 1s.");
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
