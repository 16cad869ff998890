/** Lanner's use of Apache Ratis: a member's server and files, and the calls that it makes to other members. */
@NullMarked
package io.lanner.cluster.raft;

import org.jspecify.annotations.NullMarked;
