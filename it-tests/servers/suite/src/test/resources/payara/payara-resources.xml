<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
    "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
<resources>
  <admin-object-resource jndi-name="java:app/jms/scoped" res-adapter="jmsra" res-type="jakarta.jms.Queue">
    <property name="Name" value="Scoped"/>
    <property name="Description" value="OpenMQ's own property"/>
  </admin-object-resource>
  <connector-connection-pool name="java:app/scopedPool" resource-adapter-name="jmsra"
                             connection-definition-name="jakarta.jms.ConnectionFactory"/>
  <connector-resource jndi-name="java:app/jms/scopedFactory" pool-name="java:app/scopedPool"/>
</resources>
