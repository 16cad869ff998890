/** Building blocks that several rooms share. Not for applications. */
@NullMarked
package io.lanner.support;

import org.jspecify.annotations.NullMarked;
