package io.lanner.it.kills;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lanner.it.child.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Follows the parked messages through the segments, to show that the kills do meet reclaiming. */
final class Copies {
    private final Map<String, Path> firstSeenIn = new HashMap<>();
    private final Set<String> moved = new HashSet<>();

    /** Looks at a dead child's files, and tells whether a message has been copied out of a segment that is still there. */
    boolean findsCopyUnderWay(Path data) throws IOException {
        Set<String> seen = new HashSet<>();
        boolean underWay = false;
        for (Path segment : DataFiles.segments(data)) {
            for (String message : parkedIn(segment)) {
                underWay |= !seen.add(message);
                Path first = firstSeenIn.computeIfAbsent(message, unused -> segment);
                if (!first.equals(segment)) {
                    moved.add(message);
                }
            }
        }
        return underWay;
    }

    /** Returns how many messages have been seen in more than one segment. */
    int moved() {
        return moved.size();
    }

    private static Set<String> parkedIn(Path segment) throws IOException {
        String bytes = Files.readString(segment, ISO_8859_1);
        Set<String> messages = new HashSet<>();
        int start = bytes.indexOf(Bodies.PARKED_MARK);
        while (start >= 0) {
            int end = bytes.indexOf(';', start);
            if (end < 0) {
                break;
            }
            messages.add(bytes.substring(start, end));
            start = bytes.indexOf(Bodies.PARKED_MARK, end);
        }
        return messages;
    }
}
