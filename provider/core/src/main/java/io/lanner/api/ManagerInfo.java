package io.lanner.api;

import java.util.List;
import java.util.UUID;

/**
 * A queue manager as it was when it was asked about.
 *
 * @param id the machine GUID of its format names
 * @param quotaKb the most that all its queues may hold together, or {@link QueueProperties#UNLIMITED}
 * @param bytes what counts toward that
 * @param warnings what an operator must put right, such as two live managers with one identity
 */
public record ManagerInfo(String name, UUID id, long quotaKb, long bytes, List<String> warnings) {}
