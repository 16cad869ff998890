/** The portable form of a queue manager's contents: JSON Lines, as {@code docs/export.md} describes. */
@NullMarked
package io.lanner.archive;

import org.jspecify.annotations.NullMarked;
