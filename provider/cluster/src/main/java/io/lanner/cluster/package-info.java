/**
 * Several processes as one queue manager, and how each joins, follows and leads. Apache Ratis elects a leader and ships
 * its log; every member applies that to a store of its own, and the leader runs the engine.
 * For {@code lanner.jar}, not for applications.
 */
@NullMarked
package io.lanner.cluster;

import org.jspecify.annotations.NullMarked;
