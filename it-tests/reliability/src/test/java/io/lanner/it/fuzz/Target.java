package io.lanner.it.fuzz;

import io.lanner.jms.message.MessageTarget;
import io.lanner.jms.message.ObjectTarget;
import io.lanner.net.wire.WireTarget;
import io.lanner.store.file.FrameTarget;
import io.lanner.store.file.ManifestTarget;
import java.nio.file.Path;
import java.util.List;

/** A parser, as the fuzzer sees it. */
public interface Target {
    /** Returns valid inputs to start from. */
    List<byte[]> seeds() throws Exception;

    /** Returns false if the parser refuses the input in its documented way. Whatever this throws is a finding. */
    boolean accepts(byte[] input) throws Exception;

    /** Makes a target, which may keep files in the given directory. */
    static Target named(String name, Path scratch) throws Exception {
        return switch (name) {
            case "frames" -> new FrameTarget(scratch);
            case "manifest" -> new ManifestTarget(scratch);
            case "messages" -> new MessageTarget();
            case "objects" -> new ObjectTarget();
            case "selectors" -> new SelectorTarget();
            case "names" -> new NameTarget();
            case "mime" -> new SrmpTarget(true);
            case "envelopes" -> new SrmpTarget(false);
            case "wire" -> new WireTarget();
            default -> throw new IllegalArgumentException("There is no fuzz target called " + name);
        };
    }
}
