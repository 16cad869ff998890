/** Where messages' contents are: in the heap, within its limits, and in the log. It knows nothing of order or readers. */
@NullMarked
package io.lanner.engine.storage;

import org.jspecify.annotations.NullMarked;
