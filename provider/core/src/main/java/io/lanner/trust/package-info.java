/** Tells which classes an {@code ObjectMessage} may hold: the calling application's own, and those named. Not for applications. */
@NullMarked
package io.lanner.trust;

import org.jspecify.annotations.NullMarked;
