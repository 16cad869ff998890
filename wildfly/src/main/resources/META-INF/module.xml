<?xml version="1.0" encoding="UTF-8"?>
<module xmlns="urn:jboss:module:1.9" name="io.lanner.wildfly">
  <main-class name="io.lanner.wildfly.CompatibilityCheck"/>
  <resources>
    <resource-root path="lanner-wildfly.jar"/>
  </resources>
  <dependencies>
    <module name="java.xml"/>
    <module name="org.jboss.as.controller"/>
    <module name="org.jboss.as.ee"/>
    <module name="org.jboss.as.ejb3"/>
    <module name="org.jboss.as.naming"/>
    <module name="org.jboss.as.server"/>
    <module name="org.jboss.dmr"/>
    <module name="org.jboss.msc"/>
    <module name="org.jboss.staxmapper"/>
    <module name="org.wildfly.extension.messaging-activemq"/>
    <!-- Only the check at installation needs this. -->
    <module name="asm.asm" optional="true"/>
  </dependencies>
</module>
