/** Three queue managers in a chain of real processes, under kills and broken links. */
@NullMarked
package io.lanner.it.chain;

import org.jspecify.annotations.NullMarked;
