<?xml version="1.0" encoding="UTF-8"?>
<!-- SharedServer starts the server and sets the port. The tests kill and restart it, so Arquillian only connects. -->
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="payara" default="true">
    <configuration>
      <property name="adminHost">127.0.0.1</property>
      <property name="adminPort">${lanner.admin.port}</property>
    </configuration>
  </container>
</arquillian>
