package io.lanner.net.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Heartbeats on a channel whose clock the test moves, since on a real one these would be assertions about time. */
class HeartbeatTest implements Wire.Receiver {
    private static final int INTERVAL_MS = 1000;

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final Wire wire = new Wire(channel, this);
    private int frames;
    private boolean busy;

    @BeforeEach
    void start() {
        channel.freezeTime();
        channel.pipeline().addLast(wire);
        wire.handTo(this, 1 << 20);
        wire.startHeartbeat(INTERVAL_MS);
    }

    @AfterEach
    void stop() {
        channel.finishAndReleaseAll();
    }

    @Test
    void threeWholeIntervalsOfSilenceLoseTheConnection() {
        pass(3);
        assertThat(channel.isOpen()).isTrue();
        assertThat(channel.outboundMessages()).hasSize(3);

        pass(1);

        assertThat(channel.isOpen()).isFalse();
    }

    @Test
    void aFrameThatIsStillArrivingCountsAsLife() {
        channel.writeInbound(Unpooled.buffer().writeInt(20));
        for (int i = 0; i < 20; i++) {
            pass(2);
            channel.writeInbound(Unpooled.buffer().writeByte('C'));
        }

        assertThat(frames).isOne();
    }

    @Test
    void anEndThatHasStoppedReadingDoesNotBlameTheOther() {
        busy = true;
        channel.writeInbound(Unpooled.buffer().writeInt(500_000).writeZero(500_000));
        assertThat(channel.config().isAutoRead()).isFalse();
        pass(10);
        assertThat(frames).isZero();

        busy = false;
        wire.resume();

        assertThat(frames).isOne();
        assertThat(channel.config().isAutoRead()).isTrue();
    }

    @Override
    public void received(byte kind, ByteBuf fields) {
        frames++;
    }

    @Override
    public void closed(Throwable cause) {
        // The tests ask the channel.
    }

    @Override
    public boolean isBusy() {
        return busy;
    }

    private void pass(int intervals) {
        for (int i = 0; i < intervals; i++) {
            channel.advanceTimeBy(INTERVAL_MS, MILLISECONDS);
            channel.runPendingTasks();
            channel.runPendingTasks();
        }
    }
}
