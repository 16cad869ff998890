/** Stores, reopens and drains backlogs that are far larger than the heap. */
@NullMarked
package io.lanner.it.backlog;

import org.jspecify.annotations.NullMarked;
