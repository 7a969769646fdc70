<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ seal }} -->
<mlt LC_NUMERIC="C" version="7.0.0" title="{{ cuts.name }}" producer="main_bin">
  <profile description="automatic" width="{{ width }}" height="{{ height }}" progressive="1" sample_aspect_num="{{ pixel.numerator }}" sample_aspect_den="{{ pixel.denominator }}" display_aspect_num="{{ display.numerator }}" display_aspect_den="{{ display.denominator }}" frame_rate_num="{{ cuts.rate.numerator }}" frame_rate_den="{{ cuts.rate.denominator }}" colorspace="709"/>
  <playlist id="main_bin">
    <property name="xml_retain">1</property>
  </playlist>
  <producer id="black" in="0" out="{{ cuts.frames - 1 }}">
    <property name="length">{{ cuts.frames }}</property>
    <property name="resource">0</property>
    <property name="mlt_service">color</property>
    <property name="mlt_image_format">rgba</property>
    <property name="set.test_audio">0</property>
  </producer>
  <playlist id="background">
    <entry producer="black" in="0" out="{{ cuts.frames - 1 }}"/>
  </playlist>
  {% for track in tracks %}
  {% set stream = loop.index0 %}
  {# Shotcut keeps a clip's name and filters on its producer, so each clip has one. #}
  {% for clip, gap, span in track %}
  {% set length = lengths[clip.media.path] %}
  <producer id="clip{{ stream }}-{{ loop.index }}" in="0" out="{{ length - 1 }}">
    <property name="length">{{ length }}</property>
    {% for name, value in producers[clip.media.path].items() %}
    <property name="{{ name }}">{{ value }}</property>
    {% endfor %}
    <property name="shotcut:caption">{{ clip.name }}</property>
    {% if stream %}
    {# Newer MLT counts audio streams in astream; older MLT counts all streams, where video is usually first. #}
    {% set index = clip.media.audio[stream].index %}
    <property name="astream">{{ stream }}</property>
    <property name="audio_index">{{ stream + 1 if index is none else index }}</property>
    {% endif %}
  </producer>
  {% endfor %}
  <playlist id="playlist{{ stream }}">
    <property name="shotcut:{{ "audio" if stream else "video" }}">1</property>
    <property name="shotcut:name">{{ "A" ~ stream if stream else "V1" }}</property>
    {% for clip, gap, span in track %}
    {% if gap %}
    <blank length="{{ gap }}"/>
    {% endif %}
    <entry producer="clip{{ stream }}-{{ loop.index }}" in="{{ span[0] }}" out="{{ span[1] - 1 }}"/>
    {% endfor %}
  </playlist>
  {% endfor %}
  <tractor id="tractor0" in="0" out="{{ cuts.frames - 1 }}">
    <property name="shotcut">1</property>
    <property name="shotcut:projectAudioChannels">2</property>
    <properties name="shotcut:markers">
      {% for sequence in cuts.sequences %}
      <properties name="{{ loop.index0 }}">
        <property name="text">{{ sequence.name }}</property>
        <property name="start">{{ sequence.start }}</property>
        <property name="end">{{ sequence.end - 1 }}</property>
        <property name="color">{{ loop.cycle("#2f6fde", "#1f9e89") }}</property>
      </properties>
      {% endfor %}
    </properties>
    <track producer="background"/>
    {% for track in tracks %}
    <track producer="playlist{{ loop.index0 }}"{% if not loop.first %} hide="video"{% endif %}/>
    {% endfor %}
    {% for track in tracks %}
    <transition id="mix{{ loop.index }}">
      <property name="a_track">0</property>
      <property name="b_track">{{ loop.index }}</property>
      <property name="mlt_service">mix</property>
      <property name="always_active">1</property>
      <property name="sum">1</property>
    </transition>
    {% endfor %}
  </tractor>
</mlt>
