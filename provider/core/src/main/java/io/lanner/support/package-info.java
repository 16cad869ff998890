/** Building blocks that several packages share. Not for applications. */
@NullMarked
package io.lanner.support;

import org.jspecify.annotations.NullMarked;
