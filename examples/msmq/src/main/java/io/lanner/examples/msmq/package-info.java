/** Short programs for the MSMQ-style API. Each runs by itself, with {@code java -cp lanner.jar FILE}. */
@NullMarked
package io.lanner.examples.msmq;

import org.jspecify.annotations.NullMarked;
