<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tall" tilewidth="8" tileheight="16" tilecount="1" columns="0">
 <tileoffset x="3" y="-2"/>
 <tile id="0">
  <image source="tall.png" width="8" height="16"/>
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 4,0 4,12 8,12 8,16 0,16"/></object></objectgroup>
 </tile>
</tileset>
