/** The replicated log as the engine sees it: changes cut into entries, and each member's store, to which those are applied. */
@NullMarked
package io.lanner.cluster.replica;

import org.jspecify.annotations.NullMarked;
