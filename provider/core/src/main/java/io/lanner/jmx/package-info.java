/** A running queue manager's JMX beans. Applications need only the two interfaces. */
@NullMarked
package io.lanner.jmx;

import org.jspecify.annotations.NullMarked;
