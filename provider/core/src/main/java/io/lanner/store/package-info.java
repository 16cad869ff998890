/**
 * The engine's log on the Artemis mapped journal. {@code docs/storage.md} gives the format. Not for applications.
 *
 * <p>Two threads do all the writing: the committer appends and syncs, and the housekeeper makes and deletes files.
 * Applications' threads never touch a file channel, since an interrupt would close it for everyone.
 */
@NullMarked
package io.lanner.store;

import org.jspecify.annotations.NullMarked;
