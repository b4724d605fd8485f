<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="48" columns="16">
 <image source="tiles.png" width="256" height="48"/>
 <tile id="0">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="1">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="6">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="8">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="15">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="16">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="17">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="18">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="19">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="20">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="21">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="22">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="23">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="24">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="25">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="26">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="27">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="28">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="29">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="30">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="31">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="32">
  <properties><property name="Collider.oneWay" type="bool" value="true"/></properties>
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="33">
  <properties><property name="Collider.sensor" type="bool" value="true"/></properties>
  <objectgroup draworder="index"><object id="1" x="3" y="11" width="10" height="5"/></objectgroup>
 </tile>
</tileset>
