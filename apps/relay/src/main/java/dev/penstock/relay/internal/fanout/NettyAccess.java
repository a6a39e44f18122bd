package dev.penstock.relay.internal.fanout;

import dev.penstock.node.Call;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;

/** The Netty channels under Vert.x's HTTP/1 responses and WebSockets. */
public final class NettyAccess {
  private NettyAccess() {}

  public static ChannelHandlerContext of(NetSocket socket) {
    return ((NetSocketInternal) socket).channelHandlerContext();
  }

  public static ChannelHandlerContext of(Call call) {
    return ((ConnectionBase) call.context().request().connection()).channelHandlerContext();
  }

  /** Returns the wire of a call that has become a WebSocket, which has a new last handler. */
  public static ChannelHandlerContext upgraded(Call call) {
    return of(call).pipeline().lastContext();
  }

  /** Sends the head of a 200, after which each buffer written to the wire becomes one chunk. */
  public static Future<Void> beginBody(Call call, String contentType) {
    return call.context()
        .response()
        .setChunked(true)
        .putHeader("Content-Type", contentType)
        .putHeader("Cache-Control", "no-store, no-transform")
        .putHeader("X-Accel-Buffering", "no")
        .writeHead();
  }
}
