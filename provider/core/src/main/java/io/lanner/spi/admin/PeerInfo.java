package io.lanner.spi.admin;

import java.util.List;

/**
 * The link to another queue manager.
 *
 * @param problem why there is no connection; empty if there is one
 */
public record PeerInfo(String name, List<String> hosts, String problem) {}
