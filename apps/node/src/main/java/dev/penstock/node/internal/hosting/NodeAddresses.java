package dev.penstock.node.internal.hosting;

import com.google.common.net.HostAndPort;
import dev.penstock.node.Failure;
import dev.penstock.node.Settings;
import dev.penstock.node.internal.settings.NodeSettings;
import dev.penstock.node.internal.settings.UsageFailure;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;

/** Works out the address that a node listens on, and the URLs at which others reach it. */
final class NodeAddresses {
  private final InetAddress bound;
  private final String name;
  private final String scheme;
  private final Optional<HostAndPort> advertised;

  NodeAddresses(Settings settings) {
    name = settings.get(NodeSettings.BIND);
    try {
      bound = InetAddress.getByName(name);
    } catch (UnknownHostException e) {
      throw new UsageFailure("Wrong value for --bind: '" + name + "' is not a known address.");
    }
    if (!bound.isLoopbackAddress() && settings.get(NodeSettings.ADMIN_TOKEN).isEmpty()) {
      throw new UsageFailure(
          "Binding %s opens the node to other machines, so it needs --admin-token (or PENSTOCK_ADMIN_TOKEN)."
              .formatted(name));
    }
    scheme = settings.get(NodeSettings.TLS_CERT).isPresent() ? "https" : "http";
    advertised = settings.get(NodeSettings.ADVERTISE);
  }

  String bind() {
    return bound.getHostAddress();
  }

  /** Returns the address for programs on this machine. */
  URI local(int port) {
    return url(bound.isAnyLocalAddress() ? "127.0.0.1" : name, port);
  }

  /** Returns the address for other nodes. */
  URI advertised(int port) {
    return advertised
        .map(given -> url(given.getHost(), given.getPortOrDefault(port)))
        .orElseGet(() -> url(bound.isAnyLocalAddress() ? hostName() : name, port));
  }

  private URI url(String host, int port) {
    return URI.create(scheme + "://" + HostAndPort.fromParts(host, port));
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      throw new Failure(
          "This machine's name does not resolve. Say where other nodes reach it with --advertise.",
          e);
    }
  }
}
