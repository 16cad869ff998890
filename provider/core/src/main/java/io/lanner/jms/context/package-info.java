/** The simplified API of Jakarta Messaging, on top of the classic one. Not for applications. */
@NullMarked
package io.lanner.jms.context;

import org.jspecify.annotations.NullMarked;
