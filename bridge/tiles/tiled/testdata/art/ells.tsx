<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="ells" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="4" columns="2">
 <image source="ells.png" trans="ff00ff" width="19" height="19"/>
 <tile id="0">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 3,0 3,6 6,6 6,8 0,8"/></object></objectgroup>
 </tile>
 <tile id="1">
  <objectgroup>
   <object id="1" x="0" y="0" width="3" height="8"/>
   <object id="2" x="6" y="6" width="2" height="3" rotation="90"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 3,0 3,6 6,6 6,8 0,8"/></object></objectgroup>
  <animation><frame tileid="2" duration="100"/><frame tileid="3" duration="250"/></animation>
 </tile>
 <tile id="3">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 3,0 3,6 6,6 6,8 0,8"/></object></objectgroup>
 </tile>
</tileset>
