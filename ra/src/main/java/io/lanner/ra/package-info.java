/** Jakarta Connectors over {@code io.lanner.jms}: pooling, enlistment, the container's restrictions, and delivery to beans. */
@NullMarked
package io.lanner.ra;

import org.jspecify.annotations.NullMarked;
