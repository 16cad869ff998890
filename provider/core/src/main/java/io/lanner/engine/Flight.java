package io.lanner.engine;

import java.util.SortedMap;
import java.util.UUID;

/**
 * The messages that a link has transmitted, or is about to. It is stored before they leave, and sent again unchanged until it
 * is answered, so the next hop can tell a repeat from a new one.
 *
 * @param recordId 0 if all its messages are express
 * @param entries by their parcels' indexes. A restart leaves only the recoverable ones.
 */
record Flight(long recordId, String peer, UUID stream, long number, SortedMap<Integer, Entry> entries) {}
