<?xml version="1.0" encoding="UTF-8"?>
<!-- Attaches every message-driven bean to Lanner on WildFly. Payara reads the resourceAdapter activation property. -->
<jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
               xmlns:ra="urn:resource-adapter-binding:2.0" version="4.0">
  <assembly-descriptor>
    <ra:resource-adapter-binding>
      <ejb-name>*</ejb-name>
      <ra:resource-adapter-name>lanner.rar</ra:resource-adapter-name>
    </ra:resource-adapter-binding>
  </assembly-descriptor>
</jboss:ejb-jar>
