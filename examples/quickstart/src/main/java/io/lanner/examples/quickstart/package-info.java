/** First programs. Run one with {@code java -cp lanner.jar FILE}. */
@NullMarked
package io.lanner.examples.quickstart;

import org.jspecify.annotations.NullMarked;
