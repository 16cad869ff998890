/**
 * The engine's log on disk: it commits changes, reclaims space, and recovers after a crash. Not for applications.
 *
 * <p>Two threads do all the writing: the committer appends and syncs, and the segment pool's thread makes and deletes files.
 * Applications' threads never touch a file channel, since an interrupt would close it for everyone.
 */
@NullMarked
package io.lanner.store;

import org.jspecify.annotations.NullMarked;
