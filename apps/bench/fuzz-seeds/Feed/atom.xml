<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/b/"><link rel="hub" href="h"/><author><name>A</name></author><entry><id>1</id><title type="html" mode="base64">QQ==</title><link href="1"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>&#233;</p></div></content><source><author><email>a@b</email></author></source><updated>2024-01-02T03:04:05Z</updated></entry></feed>
