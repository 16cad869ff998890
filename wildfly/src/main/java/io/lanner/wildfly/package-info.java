/**
 * A WildFly extension that stands in for the server's own broker. It sees none of Lanner's classes, and asks the adapter's
 * connection factory for every object. It uses WildFly's private classes, which {@link io.lanner.wildfly.CompatibilityCheck}
 * looks for before it is installed.
 */
@NullMarked
package io.lanner.wildfly;

import org.jspecify.annotations.NullMarked;
