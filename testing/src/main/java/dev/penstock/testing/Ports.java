package dev.penstock.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for servers that a test starts. */
public final class Ports {
  // These ports lie below the ephemeral range. Otherwise an outgoing connection could take a
  // server's port while a test restarts that server.
  // Test JVMs that run at the same time have different numbers, and so different ports. Each Maven
  // numbers its JVMs from 1, so Mavens that run at the same time are given different offsets.
  private static final int JVM =
      Integer.getInteger("penstock.fork.offset", 0) + Integer.getInteger("penstock.fork", 0);
  private static final int COUNT = 2_200;
  private static final int FIRST = 10_000 + JVM % 10 * COUNT;
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  /** Returns a port that nothing listens on, and a different one each time. */
  public static int free() {
    for (int tries = 0; tries < COUNT; tries++) {
      int port = FIRST + NEXT.getAndIncrement() % COUNT;
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException inUse) {
        // The next one may be free.
      }
    }
    throw new IllegalStateException("No free loopback port");
  }
}
