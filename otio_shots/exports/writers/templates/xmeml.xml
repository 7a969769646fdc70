{% macro rate(value) -%}
<rate><timebase>{{ nominal_rate(value) }}</timebase><ntsc>{{ "TRUE" if is_ntsc(value) else "FALSE" }}</ntsc></rate>
{%- endmacro %}
{% macro timecode(of, reel=None) -%}
<timecode>{{ rate(of.rate) }}<string>{{ format_timecode(of.start_timecode, of.rate, of.drop_frame) }}</string><frame>{{ of.start_timecode }}</frame><displayformat>{{ "DF" if of.drop_frame else "NDF" }}</displayformat>
{%- if reel %}<reel><name>{{ reel }}</name></reel>{% endif %}</timecode>
{%- endmacro %}
{% macro picture(media, at) -%}
{% set width, height, aspect = upright(media) %}
<samplecharacteristics>{{ rate(at) }}<width>{{ width }}</width><height>{{ height }}</height><anamorphic>{{ "TRUE" if height < 600 and aspect > 1.15 else "FALSE" }}</anamorphic><pixelaspectratio>{{ pixel_aspect(media) or "square" }}</pixelaspectratio></samplecharacteristics>
{%- endmacro %}
{% macro sound(stream) -%}
<samplecharacteristics><depth>16</depth><samplerate>{{ stream.sample_rate }}</samplerate></samplecharacteristics>
{%- endmacro %}
{% set timeline_rate = rate(cuts.rate) %}
{# The picture and sound of a shot repeat these two, so each is made once. #}
{% set timings, links = [], [] %}
{% for item in items %}
{% set timing -%}
<masterclipid>masterclip-{{ item.file }}</masterclipid><name>{{ item.clip.name }}</name><enabled>TRUE</enabled><duration>{{ lengths[item.clip.media.path] }}</duration>{{ timeline_rate }}
        <start>{{ item.clip.start }}</start><end>{{ item.clip.end }}</end><in>{{ item.span[0] }}</in><out>{{ item.span[1] }}</out>
{%- if item.label %}<labels><label2>{{ item.label }}</label2></labels>{% endif %}
{% endset %}
{% set linked %}
{% if item.links %}
        <link><linkclipref>v-{{ item.number }}</linkclipref><mediatype>video</mediatype><trackindex>1</trackindex><clipindex>{{ item.number }}</clipindex></link>
{% endif %}
{% for index in item.links %}
        <link><linkclipref>a{{ loop.index }}-{{ item.number }}</linkclipref><mediatype>audio</mediatype><trackindex>{{ loop.index }}</trackindex><clipindex>{{ index }}</clipindex><groupindex>1</groupindex></link>
{% endfor %}
{% endset %}
{% set _ = timings.append(timing), links.append(linked) %}
{% endfor %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<!-- {{ seal }} -->
<xmeml version="4">
<sequence id="sequence-1" explodedTracks="true">
  <name>{{ cuts.name }}</name>
  <duration>{{ cuts.frames }}</duration>
  {{ timeline_rate }}
  {{ timecode(cuts) }}
  <media>
    <video>
    <format>{{ picture(cuts.clips[0].media, cuts.rate) }}</format>
    <track>
    {% for item in items %}
      <clipitem id="v-{{ item.number }}">
        {{ timings[loop.index0] }}
        {% if item.defines_file %}
        {% set media = item.clip.media %}
        <file id="file-{{ item.file }}">
          <name>{{ file_name(media.path) }}</name>
          <pathurl>{{ to_url(media.path, "localhost") }}</pathurl>
          {{ rate(media.rate) }}
          <duration>{{ media.frames }}</duration>
          {{ timecode(media, media.reel) }}
          <media>
            <video>{{ picture(media, media.rate) }}</video>
            {% for stream in media.audio %}
            <audio>{{ sound(stream) }}<channelcount>{{ stream.channels }}</channelcount></audio>
            {% endfor %}
          </media>
        </file>
        {% else %}
        <file id="file-{{ item.file }}"/>
        {% endif %}
        {% for marker in item.clip.markers %}
        {% set at = item.span[0] + marker.start - item.clip.shot.start %}
        <marker><name>{{ marker.name }}</name><comment></comment><in>{{ at }}</in><out>{{ at + marker.end - marker.start }}</out></marker>
        {% endfor %}
{{ links[loop.index0] }}      </clipitem>
    {% endfor %}
    </track>
    </video>
    {% if track_sides %}
    <audio>
    <numOutputChannels>2</numOutputChannels>
    <format>{{ sound((cuts.sources | selectattr("audio") | first).audio[0]) }}</format>
    {% for side in track_sides %}
    {% set track = loop.index %}
    <track currentExplodedTrackIndex="{{ side or 0 }}" totalExplodedTrackCount="{{ 1 if side is none else 2 }}" premiereTrackType="Stereo">
    {% for item in items if item.links | length >= track %}
      <clipitem id="a{{ track }}-{{ item.number }}" premiereChannelType="{{ "mono" if side is none else "stereo" }}">
        {{ timings[item.number - 1] }}
        <file id="file-{{ item.file }}"/>
        <sourcetrack><mediatype>audio</mediatype><trackindex>{{ track }}</trackindex></sourcetrack>
{{ links[item.number - 1] }}      </clipitem>
    {% endfor %}
    {% if side is not none %}
      <outputchannelindex>{{ side + 1 }}</outputchannelindex>
    {% endif %}
    </track>
    {% endfor %}
    </audio>
    {% endif %}
  </media>
  {% for sequence in cuts.sequences %}
  <marker><name>{{ sequence.name }}</name><comment>{{ sequence.name }}</comment><in>{{ sequence.start }}</in><out>{{ sequence.end }}</out></marker>
  {% endfor %}
</sequence>
</xmeml>
