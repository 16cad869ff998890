/** What the engine needs in order to keep its records, whether on one disk, in a cluster or only in memory. Not for applications. */
@NullMarked
package io.lanner.log;

import org.jspecify.annotations.NullMarked;
