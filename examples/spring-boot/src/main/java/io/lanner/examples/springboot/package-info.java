/** A Spring Boot application with a queue manager inside it. */
@NullMarked
package io.lanner.examples.springboot;

import org.jspecify.annotations.NullMarked;
