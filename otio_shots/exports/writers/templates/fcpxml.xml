{% macro format(id, media, rate) -%}
{% set width, height, aspect = upright(media) %}
<format id="{{ id }}" frameDuration="{{ seconds(1, rate) }}" width="{{ width }}" height="{{ height }}"
{%- if aspect != 1 %} paspH="{{ aspect.numerator }}" paspV="{{ aspect.denominator }}"{% endif %}/>
{%- endmacro %}
{% set first = cuts.clips[0].media %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fcpxml>
<!-- {{ seal }} -->
<fcpxml version="1.13">
  <resources>
    {% if first.rate != cuts.rate %}
    {{ format("f0", first, cuts.rate) }}
    {% endif %}
    {% for media in cuts.sources %}
    {{ format("f" ~ loop.index, media, media.rate) }}
    <asset id="a{{ loop.index }}" name="{{ stem(media.path) }}" start="{{ seconds(origin(media), media.rate) }}" duration="{{ seconds(media.frames, media.rate) }}" format="f{{ loop.index }}" hasVideo="1" videoSources="1"
      {%- if media.audio %} hasAudio="1" audioSources="{{ media.audio | length }}" audioChannels="{{ media.audio | sum("channels") }}" audioRate="{{ media.audio[0].sample_rate }}"{% endif %}>
      <media-rep kind="original-media" src="{{ to_url(media.path) }}"/>
    </asset>
    {% endfor %}
  </resources>
  <library>
  <event name="{{ project }}">
  <project name="{{ project }}">
  <sequence format="{{ "f1" if first.rate == cuts.rate else "f0" }}" duration="{{ seconds(cuts.frames, cuts.rate) }}" tcStart="{{ seconds(cuts.start_timecode, cuts.rate) }}" tcFormat="{{ "DF" if cuts.drop_frame else "NDF" }}" audioLayout="stereo" audioRate="{{ audio_rate }}">
  <spine>
    {% for clip, gap, keywords, chapters in items %}
    {% set media, offset = clip.media, cuts.start_timecode + clip.start %}
    {% set zero, number = origin(media), numbers[media.path] %}
    {% set start, duration = seconds(zero + clip.shot.start, media.rate), seconds(clip.end - clip.start, cuts.rate) %}
    {% if gap %}
    <gap name="Gap" offset="{{ seconds(offset - gap, cuts.rate) }}" start="0s" duration="{{ seconds(gap, cuts.rate) }}"/>
    {% endif %}
    <asset-clip ref="a{{ number }}" name="{{ clip.name }}" offset="{{ seconds(offset, cuts.rate) }}" start="{{ start }}" duration="{{ duration }}" format="f{{ number }}" tcFormat="{{ "DF" if media.drop_frame else "NDF" }}">
      {% if keywords %}
      <keyword start="{{ start }}" duration="{{ duration }}" value="{{ keywords }}"/>
      {% endif %}
      {% for frame, name in chapters %}
      <chapter-marker start="{{ seconds(zero + frame, media.rate) }}" duration="{{ seconds(1, media.rate) }}" value="{{ name }}" posterOffset="0s"/>
      {% endfor %}
      {% for marker in clip.markers %}
      <marker start="{{ seconds(zero + marker.start, media.rate) }}" duration="{{ seconds(1, media.rate) }}" value="{{ marker.name }}"/>
      {% endfor %}
    </asset-clip>
    {% endfor %}
  </spine>
  </sequence>
  </project>
  </event>
  </library>
</fcpxml>
