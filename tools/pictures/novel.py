"""Draws docs/pictures/novel.png: one passage with ruby, in lines and in columns. It needs Noto Sans CJK."""

from PIL import Image

from glyphfx import Canvas, Outline, Shadow, Style, Text
from tools.pictures import PICTURES

STYLE = Style(
    font="Noto Sans CJK JP", size=28, line_height=1.25, layers=[Shadow((0, 2), 2), Outline(2, "#1e0a32")]
)
PASSAGE = (
    "　12月3日、<ruby=とうだい>灯台</ruby>の<ruby=あるじ>主</ruby>は"
    "<ruby=きり>霧</ruby>の<ruby=かなた>彼方</ruby>に"
    "<emphasis=sesame>あの船</emphasis>を見た。\n"
    "「<color=gold>Moonlight<ruby=ごう>号</ruby></color>だって!?」\n"
    "　その<ruby=こころざし>志</ruby>は、<u>コーヒー</u>より<ruby=にが>苦</ruby>かった……。"
)


def main():
    image = Image.new("RGB", (1000, 380), "#46608a")
    with Canvas(image) as canvas:
        canvas.draw(Text(PASSAGE, STYLE, width=660), (30, 190), anchor="midleft")
        canvas.draw(Text(PASSAGE, STYLE, height=340, writing="vertical"), (980, 20), anchor="topright")
    image.save(PICTURES / "novel.png", optimize=True)
