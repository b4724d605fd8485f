<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="things" tilewidth="16" tileheight="16" tilecount="48" columns="8">
 <image source="sprites.png" width="128" height="96"/>
 <tile id="0" type="hero"/>
 <tile id="10" type="slime"/>
 <tile id="12" type="beetle"/>
 <tile id="14" type="bat"/>
 <tile id="17" type="coin"/>
 <tile id="21" type="gem"/>
 <tile id="23" type="heart"/>
 <tile id="26" type="flag"/>
 <tile id="30" type="spring"/>
 <tile id="36" type="door"/>
 <tile id="38" type="lift"/>
 <tile id="39" type="stone"/>
</tileset>
