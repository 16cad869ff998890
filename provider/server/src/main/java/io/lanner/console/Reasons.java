package io.lanner.console;

import io.lanner.api.DeadLetter;
import io.lanner.api.MessageClass;
import io.lanner.client.Operator;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts dead letters by where they came from and why. */
final class Reasons {
    /** A reason's own words may hold sizes and counts, so its message class stands for it. */
    private record Cause(String queue, MessageClass messageClass) {
        String selector() {
            return Received.DEAD_QUEUE + " = '" + queue.replace("'", "''") + "' AND " + MsmqProperties.CLASS + " = "
                    + messageClass.code();
        }
    }

    private Reasons() {}

    /** Takes one step through a queue. */
    static Map<String, Object> step(Operator operator, String queue, long after) {
        MessageAdmin.Matches matches = operator.find(queue, "", after, MessageAdmin.MAX_MESSAGES);
        Map<Cause, List<DeadLetter>> byCause = new LinkedHashMap<>();
        for (MessageAdmin.Match match : matches.found()) {
            DeadLetter dead = match.deadLetter();
            if (dead != null) {
                byCause.computeIfAbsent(new Cause(dead.queue(), dead.messageClass()), first -> new ArrayList<>())
                        .add(dead);
            }
        }
        List<Object> groups = new ArrayList<>();
        byCause.forEach((cause, letters) -> groups.add(Map.of(
                "from", cause.queue(),
                "class", cause.messageClass().name(),
                "reason", letters.get(letters.size() - 1).reason(),
                "count", letters.size(),
                "selector", cause.selector())));
        return Map.of("groups", groups, "resumeAfter", Long.toString(matches.resumeAfter()));
    }
}
