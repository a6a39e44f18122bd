package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.fanout.Outbox;
import dev.penstock.relay.internal.fanout.Protocol;
import dev.penstock.relay.internal.fanout.Subscriber;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a client's commands to its {@link Session} as fast as that takes them, and stops reading
 * while they pile up. Confined to its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how a close went.
final class Connection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int READ_AHEAD = 256 << 10;

  private final Services services;
  private final long id;
  private final RequestParser parser = new RequestParser();
  private ByteBuf input = Unpooled.EMPTY_BUFFER;
  private @Nullable Session session; // Null until the relay is open.
  private @Nullable Request next;
  private @Nullable Refusal broken;
  private boolean inputEnded;
  private boolean draining;

  Connection(Services services, long id) {
    this.services = services;
    this.id = id;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext wire) {
    // A script may close its side as soon as it has written, and still expects the replies.
    wire.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    services.fanout().whenOpen().thenRunAsync(() -> begin(wire), wire.executor());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext wire) {
    input.release();
    input = Unpooled.EMPTY_BUFFER;
  }

  @Override
  public void channelRead(ChannelHandlerContext wire, Object bytes) {
    input = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(wire.alloc(), input, (ByteBuf) bytes);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext wire) {
    drain(wire);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext wire) {
    if (wire.channel().isWritable() && (next != null || input.isReadable())) {
      wire.executor().execute(() -> drain(wire));
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext wire, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      drain(wire);
    } else {
      wire.fireUserEventTriggered(event);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext wire, Throwable cause) {
    if (cause instanceof IOException || cause.getCause() instanceof IOException) {
      LOG.debug("A Redis connection failed", cause);
    } else {
      LOG.error("A Redis connection failed", cause);
    }
    wire.close();
  }

  private void begin(ChannelHandlerContext wire) {
    Optional<Subscriber> admitted = services.fanout().admit(wire, Protocol.RESP);
    if (admitted.isEmpty()) {
      services.fanout().outbox(wire).end(new Refusal("ERR max number of clients reached").reply());
      return;
    }
    session = new Session(services, id, admitted.get(), () -> drain(wire));
    drain(wire);
  }

  private void drain(ChannelHandlerContext wire) {
    if (draining) {
      return;
    }
    draining = true;
    try {
      if (session != null) {
        feed(session);
      }
    } finally {
      draining = false;
    }
    if (input.isReadable()) {
      input.discardSomeReadBytes();
    } else {
      input.release();
      input = Unpooled.EMPTY_BUFFER;
    }
    wire.channel().config().setAutoRead(input.readableBytes() < READ_AHEAD);
  }

  private void feed(Session taker) {
    Outbox outbox = taker.subscriber().outbox();
    while (outbox.isOpen() && taker.advance()) {
      next = next == null ? parse(taker) : next;
      if (next == null || !taker.offer(next)) {
        break;
      }
      next = null;
    }
    taker.flush();
    if (inputEnded && taker.isBlocked()) {
      outbox.end(new byte[0]);
    } else if (next == null && taker.isIdle() && (broken != null || inputEnded)) {
      outbox.end(broken == null ? new byte[0] : broken.reply());
    }
  }

  private @Nullable Request parse(Session taker) {
    try {
      return broken == null ? parser.next(input, taker.longestWord()) : null;
    } catch (Refusal protocolError) {
      broken = protocolError;
      return null;
    }
  }
}
