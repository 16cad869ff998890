package io.lanner.net.wire;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;

/** The versions of the protocol that one end speaks. Every version begins with these fields, and may add others. */
public record Hello(int lowest, int highest) {
    public static final Hello OURS = new Hello(2, 2);

    /** "LANR" in ASCII. */
    private static final int MAGIC = 0x4C414E52;

    public static final Codec<Hello> CODEC = new Codec<>(
            (out, hello) -> out.writeInt(MAGIC).writeShort(hello.lowest).writeShort(hello.highest), Hello::read);

    /** Tells whether there is a version that both speak. The highest such is the one in use. */
    public boolean agreesWith(Hello other) {
        return Math.max(lowest, other.lowest) <= Math.min(highest, other.highest);
    }

    @Override
    public String toString() {
        return lowest == highest ? "version " + lowest : "versions " + lowest + " to " + highest;
    }

    private static Hello read(ByteBuf in) {
        if (in.readInt() != MAGIC) {
            throw new CorruptedFrameException("The hello is not Lanner's");
        }
        Hello hello = new Hello(in.readUnsignedShort(), in.readUnsignedShort());
        in.skipBytes(in.readableBytes());
        return hello;
    }
}
